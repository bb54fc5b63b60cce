package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/internal/server/panel"
)

// installClone builds what is committed, in a clone, first as go install does and then with make, and has the staff use it.
func installClone(ctx context.Context, s setting) error {
	clone, bare := filepath.Join(s.scratch, "clone"), filepath.Join(s.scratch, "bare")
	if err := tool(ctx, "git", "clone", "--quiet", "file://"+testenv.Root(), clone); err != nil {
		return err
	} else if err := tool(ctx, "env", "GOBIN="+bare, "go", "-C", clone, "install", "./cmd/variantry"); err != nil {
		return err
	}
	said, _ := exec.CommandContext(ctx, "timeout", "5", filepath.Join(bare, "variantry"), "serve", "--data", filepath.Join(bare, "data"), "--listen", "127.0.0.1:0").CombinedOutput()
	if !strings.Contains(string(said), panel.Missing) {
		return fmt.Errorf("the program of go install does not say what it lacks: %s", said)
	} else if err := tool(ctx, "make", "-C", clone, "build"); err != nil {
		return err
	}
	s.binary = filepath.Join(clone, "bin", "variantry")
	i, err := oneMachine(ctx, s)
	defer i.close()
	if err != nil {
		return err
	}
	people, err := hire(ctx, i)
	if err != nil {
		return err
	}
	return errors.Join(people.analyst.Call(ctx, "GET "+panel.Path, nil, nil), people.awaitProgress(ctx), people.finish(ctx, i))
}
