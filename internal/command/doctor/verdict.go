package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// This file turns what a check returns into a [Result].

// finding is the error of a check that has found something wrong.
type finding struct{ message, fix string }

func (f finding) Error() string { return f.message }

// failf returns a finding with its fix.
func failf(fix, format string, args ...any) error { return finding{fmt.Sprintf(format, args...), fix} }

// undecided is the error of a check that cannot tell, for another reason than a failed call.
type undecided struct{ message, fix string }

func (u undecided) Error() string { return u.message }

// errLeftOut keeps a check out of the report. Either the config does not use what it checks, or another check already
// reports that the thing is missing.
var errLeftOut = errors.New("the check does not apply")

// failedCall is the error of a call to AWS or Kubernetes.
type failedCall interface {
	error
	Permission() string
}

const applyAgain = "Run genhcl generate and terraform apply."

func resultsOf(subject, message string, err error) []Result {
	result := Result{Subject: subject, Status: Unknown}
	found, isFinding := errors.AsType[finding](err)
	switch {
	case errors.Is(err, errLeftOut):
		return nil
	case err == nil:
		result.Status, result.Message = OK, message
	case isFinding:
		result.Status, result.Message, result.Fix = Fail, found.message, found.fix
	default:
		result.Message, result.Fix = err.Error(), howToDecide(err)
	}
	return []Result{result}
}

// howToDecide returns the fix for a check that could not tell.
func howToDecide(err error) string {
	if u, isUndecided := errors.AsType[undecided](err); isUndecided {
		return u.fix
	}
	call, isCall := errors.AsType[failedCall](err)
	switch {
	case !isCall:
		return "Correct that, and run genhcl doctor again."
	case errors.Is(err, account.ErrDenied) || apierrors.IsForbidden(err):
		return fmt.Sprintf("Give your identity the permission %q. "+
			"docs/how-to/check-a-cluster.md#permissions lists all that doctor "+
			"needs.", call.Permission())
	case account.IsSignedOut(err):
		return "Sign in to AWS again, or give --profile."
	case apierrors.IsUnauthorized(err):
		return "Sign in to the cluster again, or give --kubeconfig."
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("The call timed out. Check your network and that you have the permission %q, "+
			"or raise --timeout.", call.Permission())
	}
	return fmt.Sprintf("Check your network and that you have the permission %q.", call.Permission())
}

// once adapts a check of something that a cluster has one of.
func once(run func(*exam) (string, error)) func(*exam) []Result {
	return func(e *exam) []Result {
		message, err := run(e)
		return resultsOf("", message, err)
	}
}

// forEach adapts a check that is made for each of several subjects, such as node classes. If list returns an error, the
// subjects that it did return are still checked.
func forEach[T fmt.Stringer](list func(*exam) ([]T, error), run func(*exam, T) (string, error)) func(*exam) []Result {
	return func(e *exam) []Result {
		subjects, err := list(e)
		results := slices.Concat(inParallel(subjects, callsAtOnce, func(subject T) []Result {
			message, err := run(e, subject)
			return resultsOf(subject.String(), message, err)
		})...)
		if err != nil {
			results = append(results, resultsOf("", "", err)...)
		}
		return results
	}
}

// inParallel calls do for each item, at most limit at a time, and returns the results in the items' order.
func inParallel[Item, Out any](items []Item, limit int, do func(Item) Out) []Out {
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(limit)
	for i, item := range items {
		group.Go(func() error {
			results[i] = do(item)
			return nil
		})
	}
	_ = group.Wait() // no function returns an error
	return results
}

// sentence makes a message of Kubernetes or Karpenter fit on one line, and end with a full stop.
func sentence(text string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(text), " "), ".") + "."
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// orLeftOut is the error of a check whose subject was not found: the error of the search, or else errLeftOut.
func orLeftOut(err error) error { return cmp.Or(err, errLeftOut) }

func isFinding(err error) bool { return errors.As(err, new(finding)) }
