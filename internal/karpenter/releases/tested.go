package releases

// ChartsTested is the releases of Karpenter for AWS whose own CRDs and charts have validated genhcl's output. For a
// later release only the permissions are tested, so genhcl init chooses it only if the cluster needs it.
var ChartsTested = Span{Until: "1.14"}
