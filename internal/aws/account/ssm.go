package account

import "context"

// Parameter returns the value of an SSM parameter.
func (c *Client) Parameter(ctx context.Context, name string) (string, error) {
	var found struct{ Parameter struct{ Value string } }
	err := c.callJSON(ctx, ssm, "GetParameter", map[string]string{"Name": name}, &found)
	if isNotFound(err) {
		return "", notFoundf("SSM has no parameter %s in %s", name, c.Region)
	}
	return found.Parameter.Value, explain(err)
}
