apiVersion: v2
name: echo
description: Puts its values in a Secret, where a test can read them
version: 1.0.0
