package account

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// Parameter returns the value of an SSM parameter.
func (a *Account) Parameter(ctx context.Context, name string) (string, error) {
	body, err := json.Marshal(struct{ Name string }{name})
	if err != nil {
		return "", err
	}
	answer, err := a.send(ctx, signedCall{
		service: "ssm", action: "GetParameter", body: string(body),
		header: http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {"AmazonSSM.GetParameter"}},
	})
	if isAbsent(err) {
		return "", fmt.Errorf("SSM has no parameter %s in %s", name, a.Region)
	} else if err != nil {
		return "", explain(err)
	}
	var found struct{ Parameter struct{ Value string } }
	if err := json.Unmarshal(answer, &found); err != nil {
		return "", fmt.Errorf("ssm:GetParameter: %w", err)
	}
	return found.Parameter.Value, nil
}
