package warning

// Warnings about a pool's disruption budgets.
var (
	BudgetUnlimited = define("budget-unlimited", "No budget covers a reason for disruption, always or at some times, "+
		"so Karpenter may disrupt every node at once. See docs/explanation/disruption-budgets.md.")
	BudgetAlwaysBlocks = define("budget-always-blocks", "Budgets that seem to allow disruption at some time never do, "+
		"as when windows of 0 nodes together cover the whole week.")
	BudgetNoEffect = define("budget-no-effect",
		"A budget never decides the limit: a stricter one always covers it, or it has no reason or no duration.")
	BudgetSchedule = define("budget-schedule", "A budget is active at other times than its schedule suggests: "+
		"its window never closes, its date does not exist, or it names a week of the month and a weekday, "+
		"which cron reads as either.")
)
