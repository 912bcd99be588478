// Takes a history to a scheduled skill, and is then its runner.
//
//     scheduler OPTIONS review FILE    imports FILE, and asks about each proposal that has a time
//     scheduler OPTIONS run            waits for the next run, and prints its steps
//
// OPTIONS is habitude_open's JSON, such as {"data_dir": "data"}. Answers are read with jsmn.

#include <habitude.h>
#define JSMN_STATIC
#include <jsmn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A JSON value within an answer; text has its quotes. It is empty if there is none.
typedef struct {
    const char *start;
    int length;
} Json;

static Json whole(const char *text) { return (Json){text, (int)strlen(text)}; }

static bool is(Json value, const char *text) {
    return (size_t)value.length == strlen(text) && strncmp(value.start, text, (size_t)value.length) == 0;
}

// The item of an array, or the key or value of an object, that stands at `place`.
static Json item(Json parent, int place) {
    jsmn_parser parser;
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, parent.start, (size_t)parent.length, NULL, 0);
    jsmntok_t *tokens = count > 0 ? calloc((size_t)count, sizeof *tokens) : NULL;
    jsmn_init(&parser);
    count = tokens ? jsmn_parse(&parser, parent.start, (size_t)parent.length, tokens, (unsigned)count) : 0;
    Json found = whole("");
    for (int at = 1, end = 0; at < count && place >= 0; at++) {
        if (tokens[at].start < end) continue;
        int quote = tokens[at].type == JSMN_STRING;
        end = tokens[at].end;
        if (place-- == 0) found = (Json){parent.start + tokens[at].start - quote, end - tokens[at].start + 2 * quote};
    }
    free(tokens);
    return found;
}

static Json member(Json object, const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\"", key);
    int place = 0;
    for (Json name; (name = item(object, place)).length && !is(name, quoted);) place += 2;
    return item(object, place + 1);
}

static void print(const char *label, Json value) { printf("%s %.*s\n", label, value.length, value.start); }

// Returns the answer, which the caller frees.
static char *checked(HabitudeStatus status, char **out) {
    if (status == HABITUDE_STATUS_OK) return *out;
    fprintf(stderr, "habitude: %s\n", *out);
    exit(1);
}

// Makes a call with `value` as the argument `key`, and with `others`.
static char *call(Habitude *habitude, const char *name, const char *key, Json value, const char *others) {
    char arguments[8192], *out;
    snprintf(arguments, sizeof arguments, "{\"%s\": %.*s%s}", key, value.length, value.start, others);
    return checked(habitude_call(habitude, name, arguments, &out), &out);
}

static void review(Habitude *habitude, const char *file) {
    char files[4096], answer[16];
    if (strpbrk(file, "\"\\")) {
        fputs("this example takes no file name with a quote or a backslash\n", stderr);
        exit(2);
    }
    snprintf(files, sizeof files, "[\"%s\"]", file);
    char *imported = call(habitude, "ingest", "files", whole(files), "");
    print("stored", member(whole(imported), "stored"));
    habitude_free(imported);

    char *learned = call(habitude, "review", "action", whole("\"list\""), "");
    Json proposals = member(whole(learned), "proposals"), proposal;
    for (int place = 0; (proposal = item(proposals, place)).length; place++) {
        bool has_time = !is(member(proposal, "starts"), "[]") || !is(member(proposal, "when"), "null");
        if (!has_time || !is(member(proposal, "risk"), "null")) continue;
        print("Take this over?", member(proposal, "summary"));
        if (!fgets(answer, sizeof answer, stdin) || answer[0] != 'y') continue;
        char *skill = call(habitude, "approve", "name", member(proposal, "name"), ", \"schedule\": true");
        print("next run", member(whole(skill), "next_run"));
        habitude_free(skill);
    }
    habitude_free(learned);
}

static bool hear(const char *text, void *habitude) {
    Json notice = whole(text), step;
    if (!is(member(notice, "notice"), "\"run\"")) return true;
    Json steps = member(member(notice, "skill"), "steps");
    // A device would carry each step's action out here.
    for (int place = 0; (step = item(steps, place)).length; place++) print("step", member(step, "wording"));
    habitude_free(call(habitude, "finish_run", "id", member(notice, "id"), ", \"outcome\": \"completed\""));
    return false;
}

int main(int count, char **words) {
    bool reviews = count == 4 && strcmp(words[2], "review") == 0;
    if (!reviews && (count != 3 || strcmp(words[2], "run") != 0)) {
        fputs("usage: scheduler OPTIONS review FILE, or scheduler OPTIONS run\n", stderr);
        return 2;
    }
    Habitude *habitude;
    char *out;
    habitude_free(checked(habitude_open(words[1], &habitude, &out), &out));
    if (reviews) {
        review(habitude, words[3]);
    } else {
        habitude_free(checked(habitude_listen(habitude, true, hear, habitude, &out), &out));
    }
    habitude_free(checked(habitude_close(habitude, &out), &out));
    return 0;
}
