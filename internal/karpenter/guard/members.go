package guard

import (
	"strconv"

	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Members is a section of the config whose keys the user chooses, such as nodes.roles. Adding a key is safe, but after
// a key has been applied, running nodes depend on it.
type Members struct {
	// Purpose starts the labels of the guards, and Field is the section's key in the config. Both are in users' state.
	Purpose, Field string
	// Keys are the section's keys, of which there are never more than Max.
	Keys []string
	Max  int
	// Loss continues a message that starts with the removed keys: what would happen, and what to do instead.
	Loss string
}

// Part returns the part that stops a plan which removes the last member.
func (m Members) Part() Part {
	return Part{Key: m.Field, Present: len(m.Keys) > 0, Loss: "The config no longer has " + m.Field + m.Loss}
}

// Keep makes the record stop a plan that removes or renames one of the members. A [Part] cannot do that, because the
// config that lacks a member does not know its key. So there are two guards:
//
//   - The first guard stores the keys under their count, and keeps every higher count. It fails if there are fewer.
//   - The second has an instance for each count so far, which stores the keys at the time when that count was reached.
//     It fails if there are as many keys or more, but one of the old ones is gone.
//
// A config with no members has neither guard, so give [NewRecord] the result of [Members.Part] too.
func (r *Record) Keep(names naming.Names, m Members) {
	if len(m.Keys) == 0 {
		return
	}
	keys, higher := tf.TextList(m.Keys...), []string{}
	for count := len(m.Keys) + 1; count <= m.Max; count++ {
		higher = append(higher, strconv.Itoa(count))
	}
	joined := tf.Call("join", tf.Text(" "), keys)
	fewer := RememberKeys(names.Label(m.Purpose+"-count"), tf.Object{}.With(strconv.Itoa(len(m.Keys)), joined), higher)
	fewer.Comment = "Guard: stops a plan that removes an entry of " + m.Field + "."
	renamed := &tf.Trigger{Meta: tf.Meta{Label: names.Label(m.Purpose + "-keys")}, Input: joined}
	renamed.Comment = "Guard: stops a plan that renames an entry of " + m.Field + "."
	renamed.Extra = tf.Object{}.With("count", tf.Number(len(m.Keys)))
	renamed.Lifecycle.IgnoreChanges = []string{"input"}

	require := func(guard *tf.Trigger, recorded tf.String) {
		gone := tf.Call("setsubtract", tf.Call("split", tf.Text(" "), recorded), keys)
		guard.Lifecycle.ReplaceTriggeredBy = []tf.String{r.ID()}
		guard.Lifecycle.Postconditions = []tf.Condition{{
			Test: tf.Equal(tf.Call("length", gone), tf.Number(0)),
			Message: tf.Concat(tf.Text(m.Field+" no longer has "), tf.Call("join", tf.Text(", "), gone),
				tf.Text(m.Loss+" To go ahead, "), r.override),
		}}
		r.members = append(r.members, guard)
	}
	require(fewer, tf.Call("join", tf.Text(" "), tf.Call("values", recordedInput)))
	require(renamed, recordedInput)
}
