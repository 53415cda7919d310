cluster: {region: eu-west-1}
karpenter: {version: 1.14.1}
queue: {enabled: false}
terraform:
  backend:
    s3: {bucket: example-state, key: eks/, region: eu-west-1}
clusters:
  prod: {cluster: {name: prod}}
  staging:
    cluster: {name: staging}
    terraform: {backend: {gcs: {bucket: example-state}}}
