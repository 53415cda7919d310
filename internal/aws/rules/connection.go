package rules

import (
	"bytes"
	"encoding/base64"
	"errors"
	"time"

	"github.com/genhcl/genhcl/internal/check"
)

var endpoint = check.Matching(check.APIServerPattern,
	"is not an API server's URL such as https://0123ABCD.gr7.eu-west-1.eks.amazonaws.com")

var sessionDuration = check.Duration(15*time.Minute, 12*time.Hour, "is not a duration from 15m to 12h")

func certificate(text string) error {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !bytes.Contains(decoded, []byte("-----BEGIN CERTIFICATE-----")) {
		return errors.New("is not a PEM certificate in base64; " +
			"copy certificateAuthority.data from the output of aws eks describe-cluster")
	}
	return nil
}
