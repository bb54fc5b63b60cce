// Package cli is the command line. Results go to standard output and progress to standard error. A command that fails
// exits with 1 and one line, and leaves no partial output.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/platform/version"
	"github.com/variantry/variantry/internal/server"
)

// Run runs a command and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use: "variantry", Short: "From variant files to a clinical report",
		SilenceUsage: true, SilenceErrors: true, DisableSuggestions: true, CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	data := root.PersistentFlags().String("data", "data", "the data folder, also set by VARIANTRY_DATA")
	root.PersistentFlags().String("config", os.Getenv("VARIANTRY_CONFIG"), "a file of settings, also named by VARIANTRY_CONFIG")
	root.PersistentPreRunE = configure
	root.AddCommand(workerCommand(data), backupCommand(data), restoreCommand(data), verifyCommand(data), moveCommand(data))
	root.AddCommand(serveCommand(data), referenceCommand(data), annotateCommand(data), inspectCommand(data), rankGenesCommand(data), kinshipCommand(), classifyCNVCommand(data), userCommand(data), tokenCommand(data), uploadCommand(), demoReportCommand(), openAPICommand(), versionCommand())
	root.AddCommand(callCommand(data), doctorCommand(data), stepCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	root.PrintErrln("variantry:", strings.ReplaceAll(err.Error(), "\n", "; "))
	return 1
}

// group returns a command that only holds others. A wrong word after it is an error.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(c *cobra.Command, _ []string) error { return c.Help() }}
	command.AddCommand(commands...)
	return command
}

// oneArgument names the argument if it is missing.
func oneArgument(what string) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes %s, as in: %s", c.Name(), what, c.UseLine())
		}
		return nil
	}
}

func require(command *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(command.MarkFlagRequired(flag))
	}
}

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use: "openapi", Short: "Print the API's OpenAPI document as JSON", Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			encoder := json.NewEncoder(c.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(server.OpenAPI())
		},
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(c *cobra.Command, _ []string) { c.Println("variantry", version.Number()) },
	}
}
