package promise

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) `)
	flagLine    = regexp.MustCompile(`(?m)^ +((?:-\w, )?--[a-z0-9-]+(?: [a-zA-Z0-9]+)?)  `)
)

// offered lists a command, its flags with their types, and the same for its subcommands, as their help has them.
func offered(t *testing.T, path ...string) []string {
	help, name := run(t.Context(), binary, append(slices.Clone(path), "--help")...), strings.Join(append([]string{"variantry"}, path...), " ")
	lines := []string{name}
	own, _, _ := strings.Cut(help, "Global Flags:")
	for _, flag := range flagLine.FindAllStringSubmatch(own, -1) {
		if !strings.HasSuffix(flag[1], "--help") {
			lines = append(lines, name+" "+flag[1])
		}
	}
	_, commands, _ := strings.Cut(help, "Available Commands:")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for _, command := range commandLine.FindAllStringSubmatch(commands, -1) {
		if command[1] != "help" {
			lines = append(lines, offered(t, append(slices.Clone(path), command[1])...)...)
		}
	}
	return lines
}

func TestNoCommandOrFlagHasGone(t *testing.T) {
	const path = "testdata/commands.txt"
	today := offered(t)
	require.Contains(t, today, "variantry reference install --from string")
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		assert.True(t, slices.Contains(today, strings.TrimSpace(line)), "scripts may use %s", line)
	}
	if *record && !t.Failed() {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(today, "\n")+"\n"), 0o600))
	}
}
