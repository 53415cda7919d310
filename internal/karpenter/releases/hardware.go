package releases

// NoARMGPUImage maps an AMI family to the releases whose alias for it has no AMI for an arm64 instance with a GPU.
// Before 1.0, AL2023's standard AMI goes on every instance.
var NoARMGPUImage = map[string]Span{
	"AL2":    {},
	"AL2023": {Since: "1.0", Until: "1.3"},
}

// OtherAcceleratorLabels is the releases that label accelerators in another way than the catalog does. For example,
// they call the Trainium of trn1 inferentia.
var OtherAcceleratorLabels = Span{Until: "1.0"}
