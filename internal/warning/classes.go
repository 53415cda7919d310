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
	AMIMismatch = define("ami-mismatch",
		"An AMI's name or parameter shows that it may not suit the class's `amiFamily`, or the cluster's Kubernetes.")
	AMITermIgnored = define("ami-term-ignored",
		"A term of `amiSelectorTerms` selects nothing, or has a field that Karpenter does not read.")
	DiskNotMapped = define("disk-not-mapped",
		"`blockDeviceMappings` leaves out a disk of the AMI family, which then loses Karpenter's defaults.")
	DiskNotForPods = define("disk-not-for-pods",
		"The large disk, or the disk with `rootVolume`, is not where the node keeps images and the data of pods.")
	VolumeIncomplete = define("volume-incomplete",
		"A volume leaves out a field that its other fields need, so it launches only if the AMI supplies the field.")
	VolumeBelowBaseline = define("volume-below-baseline",
		"A gp3 volume asks for less `iops` or `throughput` than every gp3 volume gets.")
	InstanceStoreUnused = define("instance-store-unused",
		"`instanceStorePolicy` makes Karpenter count disks that nothing sets up on the node.")
	KubeletIgnored = define("kubelet-ignored",
		"Karpenter does not pass a `kubelet` setting to the nodes of the class's AMI family.")
	UserDataIgnored = define("user-data-ignored",
		"User data has a setting that Karpenter or the node drops or replaces.")
	UserDataNotRun = define("user-data-not-run",
		"User data has a script or a MIME part that the node does not run, or cannot read.")
	UserDataInvalid = define("user-data-invalid",
		"User data has a value with which the node is unlikely to join the cluster.")
	UserDataClash = define("user-data-clash",
		"User data repeats or undoes what Karpenter's own user data does to set up the node.")
	UserDataSize = define("user-data-size",
		"User data is so close to EC2's limit that Karpenter's own may not fit beside it.")
	UnregisteredTaint = define("unregistered-taint",
		"The user data of a `Custom` class does not register the taint `karpenter.sh/unregistered`.")
)
