apiVersion: v2
name: hosted-cluster
description: An OpenShift cluster on AWS whose control plane HyperShift hosts
type: application
version: 1.0.0
