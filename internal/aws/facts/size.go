package facts

import "fmt"

// Fits reports a document that is longer than limit. A plan does not measure it, so
// it would fail only at apply. The error names the document and the way out.
func Fits(name string, size int, exact bool, limit int, wayOut string) error {
	switch {
	case size <= limit:
		return nil
	case exact:
		return fmt.Errorf("%s would have %d characters, AWS allows %d; %s", name, size, limit, wayOut)
	}
	return fmt.Errorf("%s could reach %d characters, with room left for each expression, AWS allows %d; %s", name, size, limit, wayOut)
}
