package genome

import "strings"

// UpperSymbol writes a gene's symbol, or a name that holds one, in capitals. The İ of a Turkish keyboard becomes I.
func UpperSymbol(text string) string { return strings.ReplaceAll(strings.ToUpper(text), "İ", "I") }
