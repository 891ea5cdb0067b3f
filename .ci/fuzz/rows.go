// Prints random patterns and texts with Go's answer, in the form of tests/data/go-regexp.jsonl.
package main

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"flag"
	"math/rand"
	"os"
	"regexp"
	"strings"
)

var atoms = strings.Fields(`a b a b k K s é É ſ 1 _ - . . ^ $ \A \z \b \B \d \D \s \S \w \W \n \t \. \- \< \_
	\pL \PL \p{Lu} \P{^Ll} \p{Greek} \p{any} \p{ASCII} \p{Assigned} \pM \p{Zs} \x41 \x{e9} \x{FFFD} \101 \0 \Qa.\E \Q\E
	(?i) (?m) (?s) (?U) (?-i) (?i-s) { } ] , <`)
var members = strings.Fields(`a b-k A-Z é - ] [ ^ && ~~ \] \d \W \s \pL \P{Lu} [:alpha:] [:^upper:] [:word:] \n
	\x00-\x{D7FF} \x{E000}-\x{10FFFF} \x{D000}-\x{DFFF} !-- \x{212A}`)
var repeats = strings.Fields(`* + ? *? +? ?? {2} {0} {1,} {0,2} {2,3}? {,2} {02} {30} {3,2} **`)
var openers = strings.Fields(`( ( (?: (?i: (?m: (?s-i: (?P<n> (?<n>`)
var noise = strings.Fields(`( ) [ ] { } \ | * ? : - ^ , P p < > Q E x 0 1 8 C Z i = ! # (? [: :] \p \x{ {1001}`)
var letters = []string{"a", "a", "b", "b", "A", "k", "K", "\u212a", "s", "ſ", "é", "É", "Ω", "1", "_", "-", ".", " ",
	"\n", "\n", "\r", "\t", "\v", "\x00", "\xff", "\xe2\x82", "\ufffd", "\u0301", "\ud7ff", "\ue000", "😀", "{", "]", "<"}

type generator struct{ *rand.Rand }

func (g generator) pick(from []string) string { return from[g.Intn(len(from))] }

func (g generator) several(most int, one func() string) (all string) {
	for n := g.Intn(most + 1); n > 0; n-- {
		all += one()
	}
	return all
}

func (g generator) item(depth int) (item string) {
	switch roll := g.Intn(24); {
	case roll < 4 && depth < 3:
		item = g.pick(openers) + g.pattern(depth+1) + ")"
	case roll < 8:
		item = g.pick([]string{"[", "[^"}) + g.pick(members) + g.several(2, func() string { return g.pick(members) }) + "]"
	case roll < 10:
		return "|"
	case roll < 11:
		item = g.pick(noise) + g.several(2, func() string { return g.pick(noise) })
	default:
		item = g.pick(atoms)
	}
	if g.Intn(4) == 0 {
		item += g.pick(repeats)
	}
	return item
}

func (g generator) pattern(depth int) string {
	return g.item(depth) + g.several(3, func() string { return g.item(depth) })
}

func main() {
	rows, seed := flag.Int("rows", 1000, "how many rows"), flag.Int64("seed", 1, "the random seed")
	flag.Parse()
	g := generator{rand.New(rand.NewSource(*seed))}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for range *rows {
		pattern, text := g.pattern(0), g.several(5, func() string { return g.pick(letters) })
		if g.Intn(3) == 0 {
			pattern = "^(?:" + pattern + ")$"
		}
		answer := "no-match"
		if compiled, err := regexp.Compile(pattern); err != nil {
			answer = "error"
		} else if compiled.MatchString(text) {
			answer = "match"
		}
		json.NewEncoder(out).Encode(map[string]string{"go": answer, "pattern": pattern, "text_hex": hex.EncodeToString([]byte(text))})
	}
}
