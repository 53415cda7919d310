module "karpenter" {
  source   = "./karpenter"
  for_each = toset(["prod"])
}
