// Command soak puts running installations through crashes and outages, on loopback, and checks that nothing is lost.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
)

// setting is what every trial is given. scratch is an empty folder.
type setting struct {
	binary, testData, scratch string
	kills                     int
}

// A trial prints its own lines.
type trial struct {
	name string
	run  func(context.Context, setting) error
}

var trials = []trial{
	{"kills-alone", func(ctx context.Context, s setting) error { return killAtRandom(ctx, s, oneMachine) }},
	{"kills-shared", func(ctx context.Context, s setting) error { return killAtRandom(ctx, s, manyMachines) }},
	{"outages", stopServices},
	{"disk", fillDisk},
	{"workers", compareWorkers},
	{"clone", installClone},
}

func main() {
	var s setting
	flag.StringVar(&s.binary, "binary", "bin/variantry", "the program to try")
	flag.StringVar(&s.testData, "testdata", "../shared", "the folder of real test data")
	flag.IntVar(&s.kills, "kills", 100, "the kills in each arrangement")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, s, flag.Args())
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

// run runs the trials that are named, or all. One that fails leaves its folder, with the logs.
func run(ctx context.Context, s setting, names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(trials, func(t trial) bool { return t.name == name }) {
			return fmt.Errorf("there is no trial %q", name)
		}
	}
	for _, t := range trials {
		if len(names) > 0 && !slices.Contains(names, t.name) {
			continue
		}
		if s.scratch, err = os.MkdirTemp("", "variantry-soak-*"); err != nil {
			return err
		}
		fmt.Printf("\n%s\n", t.name)
		ctx, cancel := context.WithCancel(ctx)
		err = t.run(ctx, s)
		if cancel(); err != nil {
			return fmt.Errorf("%s (see %s): %w", t.name, s.scratch, err)
		}
		_ = os.RemoveAll(s.scratch)
	}
	return nil
}
