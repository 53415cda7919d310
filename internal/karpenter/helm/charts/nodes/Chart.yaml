apiVersion: v2
name: karpenter-nodes
description: Karpenter's node classes and pools, which it takes as values
version: 1.4.0
