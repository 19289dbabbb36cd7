package cursor

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"turnlog/parse/lazyjson"
)

// schema names the fields of a protocol buffer that are read, by number. The
// numbers are those of agent.v1 in Cursor's SDK. Decoding gives the JSON that
// Cursor saves elsewhere for the same message, so one reader serves both.
type schema map[protowire.Number]field

type field struct {
	name     string
	message  schema // nil for a string, number or truth value
	repeated bool
	isID     bool // bytes, which are given in hex
	isBool   bool
}

func scalar(name string) field            { return field{name: name} }
func nested(name string, of schema) field { return field{name: name, message: of} }
func listOf(name string, of schema) field { return field{name: name, message: of, repeated: true} }
func toolResult(outcomes schema) field    { return nested("tool", schema{2: nested("result", outcomes)}) }
func failure(name string, at protowire.Number) field {
	return nested(name, schema{at: scalar("error")})
}
func rejection(at protowire.Number) field { return nested("rejected", schema{at: scalar("reason")}) }

// stateSchema is the root of a store.
var stateSchema = schema{
	1:  {name: "messages", repeated: true, isID: true},
	4:  listOf("pendingToolCalls", nil),
	9:  listOf("workspaces", nil),
	13: {name: "archives", repeated: true, isID: true},
	19: scalar("branch"),
}

// archiveSchema holds the messages that a compaction took out of the model's context.
var archiveSchema = schema{1: stateSchema[1]}

var matchesSchema = schema{
	1: nested("count", schema{1: listOf("counts", schema{1: scalar("file"), 2: scalar("count")})}),
	2: nested("files", schema{1: listOf("files", nil)}),
	3: nested("content", schema{1: listOf("matches", schema{
		1: scalar("file"), 2: listOf("matches", schema{1: scalar("lineNumber"), 2: scalar("content"), 4: {name: "isContextLine", isBool: true}}),
	})}),
}

// toolCallSchema is a bubble's toolCallBinary, which has one of these tools.
var toolCallSchema = schema{
	1: toolResult(schema{ // shell
		1: nested("success", schema{1: scalar("command"), 3: scalar("exitCode"), 5: scalar("stdout"), 6: scalar("stderr"), 9: scalar("shellId"), 10: scalar("interleavedOutput")}),
		2: nested("failure", schema{3: scalar("exitCode"), 5: scalar("stdout"), 6: scalar("stderr"), 9: scalar("interleavedOutput")}),
		3: nested("timeout", schema{}), 4: rejection(3), 5: failure("spawnError", 3), 7: failure("permissionDenied", 3),
	}),
	3: toolResult(schema{ // delete
		1: nested("success", schema{}), 2: nested("fileNotFound", schema{}), 3: nested("notFile", schema{}),
		4: failure("permissionDenied", 2), 5: nested("fileBusy", schema{}), 6: rejection(2), 7: failure("error", 2),
	}),
	4: toolResult(schema{1: nested("success", schema{3: listOf("files", nil)}), 2: failure("error", 1)}), // glob
	5: toolResult(schema{ // grep
		1: nested("success", schema{4: listOf("workspaceResults", schema{2: nested("value", matchesSchema)})}), 2: failure("error", 1),
	}),
	8: toolResult(schema{1: nested("success", schema{1: scalar("content")}), 2: failure("error", 1)}), // read
	12: toolResult(schema{ // edit
		1: nested("success", schema{5: scalar("diffString"), 8: scalar("message")}), 2: nested("fileNotFound", schema{}),
		3: nested("readPermissionDenied", schema{}), 4: nested("writePermissionDenied", schema{}), 6: rejection(2), 7: failure("error", 2),
	}),
	15: toolResult(schema{ // MCP
		1: nested("success", schema{1: listOf("content", schema{1: nested("text", schema{1: scalar("text")})}), 2: {name: "isError", isBool: true}}),
		2: failure("error", 1), 3: rejection(1), 4: failure("permissionDenied", 1),
	}),
	16: toolResult(schema{1: nested("success", schema{1: scalar("content")}), 2: failure("error", 1)}), // search by meaning
	18: toolResult(schema{ // web search
		1: nested("success", schema{1: listOf("references", schema{1: scalar("title"), 2: scalar("url"), 3: scalar("chunk")})}),
		2: failure("error", 1), 3: rejection(1),
	}),
	19: toolResult(schema{1: nested("success", schema{2: scalar("agentId")}), 2: failure("error", 1)}), // task
	23: toolResult(schema{ // question
		1: nested("success", schema{1: listOf("answers", schema{1: scalar("questionId"), 2: listOf("selectedOptionIds", nil), 3: scalar("freeformText")})}),
		2: failure("error", 1), 3: rejection(1),
	}),
	37: toolResult(schema{1: nested("success", schema{2: scalar("markdown")}), 2: failure("error", 2), 3: rejection(1)}), // web fetch
}

// decodeResult returns the result in a toolCallBinary, or nil if it has none that is read here.
func decodeResult(encoded string) lazyjson.Object {
	data, _ := base64.StdEncoding.DecodeString(encoded) // what comes before any damage is still read
	if result := toolCallSchema.decode(data).Get("tool").Get("result").Object(); len(result) > 0 {
		return result
	}
	return nil
}

// decode reads a message up to its end or its first damage.
func (s schema) decode(data []byte) (decoded lazyjson.Object) {
	var fields []field
	values := map[string][]string{}
	for len(data) > 0 {
		at, wireType, length := protowire.ConsumeField(data)
		if length < 0 {
			break
		}
		if f, wanted := s[at]; wanted {
			if values[f.name] == nil {
				fields = append(fields, f)
			}
			_, _, tagLength := protowire.ConsumeTag(data)
			values[f.name] = append(values[f.name], f.decode(wireType, data[tagLength:length]))
		}
		data = data[length:]
	}
	for _, f := range fields {
		value := values[f.name][0]
		if f.repeated {
			value = "[" + strings.Join(values[f.name], ",") + "]"
		}
		decoded = append(decoded, lazyjson.Member{Key: f.name, Value: lazyjson.Value(value)})
	}
	return decoded
}

func (f field) decode(wireType protowire.Type, data []byte) string {
	if wireType == protowire.VarintType {
		value, _ := protowire.ConsumeVarint(data)
		if f.isBool {
			return strconv.FormatBool(value != 0)
		}
		return strconv.Itoa(int(int32(value)))
	}
	switch content, _ := protowire.ConsumeBytes(data); {
	case wireType != protowire.BytesType:
		return "null"
	case f.message != nil:
		return string(f.message.decode(content).JSON())
	case f.isID:
		return `"` + hex.EncodeToString(content) + `"`
	default:
		return lazyjson.Quote(string(content))
	}
}
