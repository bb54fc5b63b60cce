package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
	"github.com/variantry/variantry/test/client"
)

// A write has been acknowledged, so route's answer must show a text: exactly once, if once is set.
type write struct {
	kind, route, shows string
	once               bool
}

// ledger is what users have been told.
type ledger struct {
	mutex    sync.Mutex
	writes   []write
	refusals tally
}

// tally counts things by name.
type tally map[string]int

func (t tally) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		parts = append(parts, fmt.Sprintf("%d × %s", t[name], name))
	}
	return strings.Join(parts, ", ")
}

func (l *ledger) add(w write) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.writes = append(l.writes, w)
}

func (l *ledger) expect(kind, route, shows string) { l.add(write{kind, route, shows, false}) }

func (l *ledger) expectFinishedOnce(hash string) {
	l.add(write{"analyses", "GET analyses/" + hash + "/timeline/?pagesize=100", `"action":"` + string(analysis.Completed) + `"`, true})
}

func (l *ledger) count() int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.writes)
}

// noAnswer stands for a connection that broke, or the balancer's word for that.
const noAnswer = "no answer"

func (l *ledger) noteError(err error) {
	if err == nil {
		return
	}
	name := noAnswer
	if refusal, ok := errors.AsType[*problem.Problem](err); ok && refusal.Code != "" {
		name = fmt.Sprint(refusal.Status, " ", refusal.Code)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.refusals == nil {
		l.refusals = tally{}
	}
	l.refusals[name]++
}

// onlyErrors prints the errors since the last call, and fails if there was none or one that is not expected.
func (l *ledger) onlyErrors(when string, expected ...string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	seen := l.refusals
	l.refusals = nil
	fmt.Printf("%s, users saw: %s.\n", when, seen)
	if len(seen) == 0 {
		return errors.New("no request was hit, so nothing was tried")
	}
	for name := range seen {
		if !slices.Contains(expected, name) {
			return fmt.Errorf("%s is not the error to give", name)
		}
	}
	return nil
}

func (l *ledger) check(ctx context.Context, user *client.Client) error {
	kept := tally{}
	for _, w := range l.writes {
		var answer []byte
		if err := user.Call(ctx, w.route, nil, &answer); err != nil {
			return fmt.Errorf("%s: %w", w.route, err)
		} else if times := bytes.Count(answer, []byte(w.shows)); times == 0 || w.once && times > 1 {
			return fmt.Errorf("one of the %s, %.60q, is %d times in %s", w.kind, w.shows, times, w.route)
		}
		kept[w.kind]++
	}
	fmt.Printf("All %d acknowledged writes are there: %s.\n", len(l.writes), kept)
	return nil
}
