package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// Server is a running `variantry serve` or `variantry worker`.
type Server struct {
	Origin string
	// Printed holds the lines that it printed at start, by their label, such as Password.
	Printed map[string]string
	command *exec.Cmd
}

// Serve starts the program on a free loopback port and waits until it has printed its address.
func Serve(ctx context.Context, binary, dataDir string, flags ...string) (*Server, error) {
	return Start(exec.CommandContext(ctx, binary, append([]string{"serve", "--data", dataDir, "--listen", "127.0.0.1:0"}, flags...)...))
}

// Start runs a server or a worker, and waits until it has said that it is up. Its demo has the basic cases, unless a flag
// asks for all.
func Start(command *exec.Cmd) (*Server, error) {
	command.Env = append(command.Environ(), "VARIANTRY_DEMO_CASES=basic")
	if command.Stderr == nil {
		command.Stderr = os.Stderr
	}
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	server := &Server{Printed: map[string]string{}, command: command}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		label, value, _ := strings.Cut(lines.Text(), ":")
		if server.Printed[label] = strings.TrimSpace(value); label == "Panel" || label == "Worker" {
			server.Origin = strings.TrimSuffix(server.Printed["Panel"], "/panel/")
			return server, nil
		}
	}
	return nil, errors.Join(io.ErrUnexpectedEOF, command.Wait())
}

// Stop sends a signal and waits for the process to end.
func (s *Server) Stop(signal os.Signal) error {
	if err := s.command.Process.Signal(signal); err != nil {
		return err
	}
	return s.command.Wait()
}

// PeakMemory returns the most bytes that the process has had resident, as Linux reports it.
func (s *Server) PeakMemory() (int64, error) { return s.memory("VmHWM:") }

// Memory returns the bytes that it has resident now.
func (s *Server) Memory() (int64, error) { return s.memory("VmRSS:") }

func (s *Server) memory(label string) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.command.Process.Pid))
	var kibibytes int64
	if _, after, _ := strings.Cut(string(status), label); err == nil {
		_, err = fmt.Sscan(after, &kibibytes)
	}
	return kibibytes << 10, err
}
