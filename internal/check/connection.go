package check

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"time"
)

var (
	endpoint = matching(`^https://[A-Za-z0-9.:\[\]-]+/?$`,
		"is not an API server's URL such as https://0123ABCD.gr7.eu-west-1.eks.amazonaws.com")
	line = matching(`^[^\x00-\x1f]+$`, "must be one line of text")
)

func certificate(text string) error {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !bytes.Contains(decoded, []byte("-----BEGIN CERTIFICATE-----")) {
		return errors.New("is not a PEM certificate in base64, as in certificateAuthority.data of aws eks describe-cluster")
	}
	return nil
}

func sessionDuration(text string) error {
	if duration, err := time.ParseDuration(text); err != nil || duration < 15*time.Minute || duration > 12*time.Hour {
		return fmt.Errorf("%q is not a duration from 15m to 12h", text)
	}
	return nil
}
