// Variantry takes a genetics laboratory from variant files to a clinical report.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/variantry/variantry/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
