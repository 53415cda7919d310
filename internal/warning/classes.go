package warning

// The warnings about an EC2NodeClass.
var (
	AMINotPinned = define("ami-not-pinned",
		"A class follows the newest AMI, so each AMI release replaces its nodes.")
	UnmanagedNodeRole = define("unmanaged-node-role",
		"A class has a `role` or an `instanceProfile` that genhcl does not let join the cluster.")
	VolumeKeyNotAllowed = define("volume-key-not-allowed",
		"A volume's `kmsKeyID` is not in `nodes.ebsKmsKeyArns`.")
	ParameterNotAllowed = define("ssm-parameter-not-allowed",
		"An AMI's `ssmParameter` is not in `controller.ssmParameterArns`.")
	DiskTooSmall = define("disk-too-small",
		"A disk is smaller than the snapshot of some AMIs that the class may use.")
	KubeletFormulaOff = define("kubelet-formula-off",
		"A kubelet setting is a formula in CEL, but the gate `NodeClassCEL` is off.")
	ClassPlaceholder = define("class-placeholder",
		"A class's tags or user data contain a placeholder, such as `${CLUSTER_NAME}`, that nothing expands.")
)
