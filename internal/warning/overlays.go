package warning

// The warnings about a node overlay.
var (
	IneffectiveOverlay = define("ineffective-overlay",
		"An overlay sets no price and no capacity, or selects no instance type of any pool in the config.")
	ConflictingOverlays = define("conflicting-overlays",
		"Two overlays of the same weight set the price or the same resource of one instance type, "+
			"so Karpenter ignores one of them.")
)
