removable: default
