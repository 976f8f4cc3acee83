version: 1.30
nodes: 4
