package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// stopServices stops PostgreSQL, and then the store, for longer than a job's lease.
func stopServices(ctx context.Context, s setting) error {
	i, err := manyMachines(ctx, s)
	defer i.close()
	if err != nil {
		return err
	}
	people, err := hire(ctx, i)
	if err != nil {
		return err
	}
	for _, service := range []struct {
		name, control string
		errors        []string
	}{
		{"PostgreSQL stopped", os.Getenv("VARIANTRY_TEST_POSTGRES_CONTROL"), nil},
		// Parts go straight to the store.
		{"the store stopped", os.Getenv("VARIANTRY_TEST_S3_CONTROL"), []string{noAnswer}},
	} {
		control := func(verb string) func() error { return func() error { return tool(ctx, service.control, verb) } }
		if err := people.endure(ctx, i, service.name, 35*time.Second, control("stop"), control("start"), append(service.errors, "503 storage_unreachable_error")...); err != nil {
			return err
		}
	}
	return people.finish(ctx, i)
}

// fillDisk gives one machine a small disk with no reserve, and fills it to the last byte, three times.
func fillDisk(ctx context.Context, s setting) error {
	if os.Geteuid() != 0 {
		fmt.Println("SKIPPED: only root can mount a small disk.")
		return nil
	}
	disk := filepath.Join(s.scratch, "data")
	if err := errors.Join(os.Mkdir(disk, 0o700), tool(ctx, "mount", "-t", "tmpfs", "-o", "size=256m", "soak", disk)); err != nil {
		return err
	}
	defer func() { _ = tool(context.WithoutCancel(ctx), "umount", disk) }()
	i, err := oneMachine(ctx, s)
	defer i.close()
	if err != nil {
		return err
	}
	people, err := hire(ctx, i)
	if err != nil {
		return err
	}
	ballast, err := os.Create(filepath.Join(disk, "ballast"))
	if err != nil {
		return err
	}
	defer func() { _ = ballast.Close() }()
	fill := func() error {
		for block, until := make([]byte, 4096), time.Now().Add(8*time.Second); time.Now().Before(until); {
			if _, full := ballast.Write(block); full != nil { // what the server frees is taken too
				time.Sleep(10 * time.Millisecond)
			}
		}
		return nil
	}
	empty := func() error {
		_, err := ballast.Seek(0, 0)
		return errors.Join(err, ballast.Truncate(0))
	}
	for range 3 {
		if err := people.endure(ctx, i, "the disk full", 0, fill, empty, "507 disk_full_error", "507 disk_low_error"); err != nil {
			return err
		}
	}
	return people.finish(ctx, i)
}

// endure has the staff work before, through and after some trouble, which must end without anyone's help.
func (s *staff) endure(ctx context.Context, i *installation, name string, lasts time.Duration, begin, end func() error, expected ...string) error {
	if err := errors.Join(s.awaitProgress(ctx), begin()); err != nil {
		return err
	}
	time.Sleep(lasts)
	if err := errors.Join(end(), i.awaitReady(ctx), s.awaitProgress(ctx)); err != nil {
		return err
	}
	return s.onlyErrors("With "+name, expected...)
}

func tool(ctx context.Context, name string, args ...string) error {
	if said, err := exec.CommandContext(ctx, name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, said)
	}
	return nil
}
