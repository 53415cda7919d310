package releases

// Budgets is the releases in which a pool has disruption budgets.
var Budgets = Span{Since: "0.34"}
