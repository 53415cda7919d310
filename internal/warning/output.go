package warning

// Warnings about a command's output. They name no field of the config.
var (
	OutIsAFolder = define("out-is-a-folder", "`--out` looks like a format or a file's name, but it names a folder.")
	KindChanged  = define("kind-changed",
		"The output folder held a module or a fragment, and this run writes a root module because no kind is set.")
	RequiredProvidersTwice = define("required-providers-twice",
		"Another file in the output folder has `required_providers` too, which `terraform init` refuses.")
	AbandonedFolder = define("abandoned-folder",
		"A folder under `--out` has generated Terraform that the config no longer writes.")
	PolicyHasExpressions = define("policy-has-expressions",
		"The output of `genhcl policy` has `${...}` in place of values that only Terraform knows.")
)
