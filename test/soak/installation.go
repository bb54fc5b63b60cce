package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/platform/testenv"
	"github.com/variantry/variantry/test/client"
)

const password = "Soak-password-1"

// process is a server or a worker, which comes back with the same folder and address.
type process struct {
	*client.Server
	args []string
}

// installation is some processes on one set of records, behind a balancer.
type installation struct {
	setting
	// place holds the flags with which a command finds the records.
	place     []string
	processes []*process
	balancer  *httptest.Server
	log       *os.File
}

func newInstallation(ctx context.Context, s setting, shared bool) (i *installation, err error) {
	i = &installation{setting: s, place: []string{"--data", filepath.Join(s.scratch, "data")}}
	if i.log, err = os.Create(filepath.Join(s.scratch, "log")); err != nil || !shared {
		return i, err
	}
	settings, err := testenv.SharedSettings(ctx, rand.Text()+rand.Text())
	if err != nil {
		return nil, err
	}
	config := filepath.Join(s.scratch, "variantry.conf")
	i.place = append(i.place, "--config", config)
	return i, os.WriteFile(config, settings, 0o600)
}

func oneMachine(ctx context.Context, s setting) (*installation, error) {
	i, err := newInstallation(ctx, s, false)
	if err != nil {
		return nil, err
	}
	return i, i.serve(ctx, []string{"--disk-reserve-gib", "0"})
}

func manyMachines(ctx context.Context, s setting) (*installation, error) {
	i, err := newInstallation(ctx, s, true)
	if err != nil {
		return nil, err
	}
	err = i.serve(ctx, []string{"--no-jobs"}, []string{"--no-jobs", "--data", filepath.Join(s.scratch, "second")})
	for n := 0; n < 2 && err == nil; n++ {
		_, err = i.add(ctx, i.worker(n)...)
	}
	if err != nil {
		return i, err
	}
	return i, eventually(ctx, time.Minute, func() error {
		if found, _ := filepath.Glob(filepath.Join(s.scratch, "second", "reference", "releases", "*.json")); len(found) == 0 {
			return errors.New("the release has not reached the second server")
		}
		return nil
	})
}

func (i *installation) worker(n int) []string {
	return append(append([]string{i.binary, "worker"}, i.place...), "--job-slots", "1", "--data", filepath.Join(i.scratch, fmt.Sprint("worker", n)))
}

// serve starts a server for each list of flags. The first one adds the demo, for its synthetic release.
func (i *installation) serve(ctx context.Context, flags ...[]string) error {
	var origins []string
	for _, own := range flags {
		p, err := i.add(ctx, append(append([]string{i.binary, "serve", "--demo", "--listen", "127.0.0.1:0"}, i.place...), own...)...)
		if err != nil {
			return err
		}
		p.args, origins = append(p.args, "--listen", strings.TrimPrefix(p.Origin, "http://")), append(origins, p.Origin)
	}
	i.balancer = client.Balance(origins...)
	return i.awaitReady(ctx)
}

func (i *installation) add(ctx context.Context, args ...string) (*process, error) {
	p := &process{args: args}
	i.processes = append(i.processes, p)
	return p, i.start(ctx, p)
}

func (i *installation) start(ctx context.Context, p *process) (err error) {
	command := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	command.Stderr = i.log
	if p.Server, err = client.Start(command); err != nil {
		return fmt.Errorf("starting %s: %w", p.args[1], err)
	}
	return nil
}

func (i *installation) awaitReady(ctx context.Context) error {
	return eventually(ctx, time.Minute, func() (err error) {
		for _, p := range i.processes {
			if p.Origin != "" && err == nil {
				_, _, err = client.New(p.Origin).Send(ctx, http.MethodGet, "/readyz", nil, nil)
			}
		}
		return err
	})
}

// command runs one of the program's commands on the installation.
func (i *installation) command(ctx context.Context, args ...string) error {
	command := exec.CommandContext(ctx, i.binary, append(args, i.place...)...)
	command.Stdin = strings.NewReader(password)
	if said, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", args[0], err, said)
	}
	return nil
}

// user adds one to a site, and signs in.
func (i *installation) user(ctx context.Context, name, role string) (*client.Client, error) {
	if err := i.command(ctx, "user", "add", name, "--site", "soak", "--role", role, "--password-stdin"); err != nil {
		return nil, err
	}
	user := client.New(i.balancer.URL)
	return user, user.SignIn(ctx, name, password)
}

func (i *installation) close() {
	if i == nil {
		return
	}
	for _, p := range i.processes {
		if p.Server != nil {
			_ = p.Stop(os.Kill)
		}
	}
	if i.balancer != nil {
		i.balancer.Close()
	}
	_ = i.log.Close()
}

// eventually returns the last error if try has not succeeded in time.
func eventually(ctx context.Context, limit time.Duration, try func() error) error {
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if err := try(); err == nil || time.Since(start) > limit || ctx.Err() != nil {
			return err
		}
	}
}
