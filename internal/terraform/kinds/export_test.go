package kinds

// ExampleText is for the tests, which import packages that import this one.
var ExampleText = exampleText
