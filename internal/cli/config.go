package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const variablePrefix = "VARIANTRY_"

// flagless are the settings that have no flag, because every user of the machine can see a process's arguments.
var flagless = []string{
	"VARIANTRY_S3_ACCESS_KEY", "VARIANTRY_S3_SECRET_KEY", "VARIANTRY_SECRET_KEY", "VARIANTRY_SMTP_PASSWORD", "VARIANTRY_OIDC_CLIENT_SECRET",
	"VARIANTRY_WEBHOOK_SECRET", "VARIANTRY_ONCOKB_TOKEN", "VARIANTRY_REFERENCE_MIRROR",
}

func variableOf(flag string) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// configure completes a command's flags: each that is not given is taken from the environment, or else from the file of
// --config. That holds for the flags of serve and worker, and for the same flags of the other commands that work on an installation.
func configure(c *cobra.Command, _ []string) error {
	known := slices.Clone(flagless)
	for _, command := range c.Root().Commands() {
		if command.Name() == "serve" || command.Name() == "worker" {
			command.LocalFlags().VisitAll(func(flag *pflag.Flag) { known = append(known, variableOf(flag.Name)) })
		}
	}
	known = append(slices.DeleteFunc(known, func(name string) bool { return name == variableOf("help") }), variableOf("data"))
	path, err := c.Flags().GetString("config")
	if path != "" {
		err = readSettings(path, known)
	}
	if strays := strayVariables(known); len(strays) > 0 && (c.Name() == "serve" || c.Name() == "worker") {
		c.PrintErrf("Warning: these variables are no settings, and have no effect: %s\n", strings.Join(strays, ", "))
	}
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		variable := variableOf(flag.Name)
		values := []string{os.Getenv(variable)}
		if flag.Changed || values[0] == "" || !slices.Contains(known, variable) {
			return
		} else if _, repeatable := flag.Value.(pflag.SliceValue); repeatable {
			values = strings.Fields(values[0])
		}
		for i := 0; i < len(values) && err == nil; i++ {
			if flag.Value.Set(values[i]) != nil {
				err = fmt.Errorf("%s: %q is not a valid %s", variable, values[i], kindOf(flag))
			}
		}
	})
	return err
}

// strayVariables finds misspelt settings. They are no error, because orchestrators add variables with a service's name.
func strayVariables(known []string) (names []string) {
	ofOthers := regexp.MustCompile(`^VARIANTRY_(CONFIG|SERVER|TOKEN|ALL_CASES|TEST.*)$`)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, variablePrefix) && !slices.Contains(known, name) && !ofOthers.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

func kindOf(flag *pflag.Flag) string {
	switch kind := flag.Value.Type(); {
	case kind == "bool":
		return "choice: use true or false"
	case strings.Contains(kind, "int"):
		return "whole number"
	}
	return "value"
}

// readSettings puts a file's NAME=value lines into the environment, where that does not have them already.
func readSettings(path string, known []string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("reading the configuration: %w", err)
	}
	seen := map[string]bool{}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n") {
		name, value, assigns := strings.Cut(strings.TrimSpace(line), "=")
		name, value = strings.TrimSpace(strings.TrimPrefix(name, "export ")), strings.TrimSpace(value)
		if len(value) >= 2 && strings.ContainsRune(`"'`, rune(value[0])) && value[len(value)-1] == value[0] {
			value = value[1 : len(value)-1]
		}
		switch {
		case strings.HasPrefix(name, "#"), name == "" && !assigns:
			continue
		case !assigns: // the line could be a password
			return fmt.Errorf("%s, line %d: a setting is written as NAME=value", path, i+1)
		case !slices.Contains(known, name):
			return fmt.Errorf("%s, line %d: there is no setting %s; each flag of serve is one, as in VARIANTRY_LISTEN", path, i+1, name)
		case seen[name]:
			return fmt.Errorf("%s, line %d: %s is set twice", path, i+1, name)
		case os.Getenv(name) == "":
			if err := os.Setenv(name, value); err != nil {
				return fmt.Errorf("%s, line %d: %w", path, i+1, err)
			}
		}
		seen[name] = true
	}
	return nil
}
