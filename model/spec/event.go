package spec

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// marshalEvent writes the keys that an event's kind has, and no others.
//
// An event is one flat struct with a Kind. A field that only some kinds have
// lists them in a "kinds" tag. In those kinds its key is required, even when it
// is 0, unless its "json" tag says omitzero.
func marshalEvent(event any) ([]byte, error) {
	fields := reflect.ValueOf(event)
	kind := fields.FieldByName("Kind").String()
	var members []string
	for field, value := range fields.Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		kinds, limited := field.Tag.Lookup("kinds")
		foreign := limited && !slices.Contains(strings.Split(kinds, ","), kind)
		if key == "" || foreign || option == "omitzero" && value.IsZero() {
			continue
		}
		if value.Kind() == reflect.Slice && value.IsNil() {
			value = reflect.MakeSlice(value.Type(), 0, 0)
		}
		text, err := json.Marshal(value.Interface())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		members = append(members, `"`+key+`":`+string(text))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
