apiVersion: v2
name: karpenter-guard
description: Checks that keep an apply or a destroy from losing Karpenter's nodes
version: 1.0.0
