apiVersion: v2
name: ray-cluster
version: 0.1.0
description: A small chart for tests. It takes the values of KubeRay's chart, and has its traps.
