apiVersion: v2
name: postern
description: Runs coding agents as Jobs and turns their commits into pull requests
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0"
