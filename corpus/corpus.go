// Package corpus embeds the cases that were recorded from real Spark and
// Hadoop. Any case file in this folder or below it is part of the gate.
package corpus

import (
	"embed"
	"io/fs"
)

//go:embed *
var files embed.FS

// FS holds the case files, a folder a subject. Their names and number may change between releases.
func FS() fs.FS { return files }
