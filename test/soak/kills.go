package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"
)

// killAtRandom kills any one process while the staff work, and starts it again as a service manager would.
func killAtRandom(ctx context.Context, s setting, arrange func(context.Context, setting) (*installation, error)) error {
	i, err := arrange(ctx, s)
	defer i.close()
	if err != nil {
		return err
	}
	people, err := hire(ctx, i)
	if err != nil {
		return err
	}
	killed, random := tally{}, rand.New(rand.NewPCG(1, 1))
	for range s.kills {
		time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
		victim := i.processes[random.IntN(len(i.processes))]
		_ = victim.Stop(os.Kill)
		killed[victim.args[1]]++
		// For a moment, its port may be some connection's.
		if err := eventually(ctx, 5*time.Second, func() error { return i.start(ctx, victim) }); err != nil {
			return err
		}
	}
	fmt.Printf("Killed: %s.\n", killed)
	return errors.Join(people.onlyErrors("Meanwhile", noAnswer), people.finish(ctx, i))
}
