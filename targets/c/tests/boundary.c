// Null pointers, bad text and failed calls are errors with messages. It works in $HABITUDE_DATA_DIR.

#include <assert.h>
#include <habitude.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *out;

static void expect(int line, HabitudeStatus status, HabitudeStatus wanted, const char *part) {
    if (status != wanted || !strstr(out, part)) {
        fprintf(stderr, "line %d: status %d, %s\n", line, status, out);
        exit(1);
    }
    habitude_free(out);
}

#define EXPECT(call, status, part) expect(__LINE__, call, HABITUDE_STATUS_##status, part)

static bool never(const char *notice, void *context) {
    (void)notice, (void)context;
    abort();
}

static void *listen_until_interrupted(void *habitude) {
    assert(habitude_listen(habitude, true, never, NULL, NULL) == HABITUDE_STATUS_OK);
    return NULL;
}

int main(void) {
    Habitude *habitude = (Habitude *)&out;
    EXPECT(habitude_open(NULL, &habitude, &out), BAD_INPUT, "`options` is null");
    assert(habitude == NULL);
    EXPECT(habitude_open("{}", NULL, &out), BAD_INPUT, "`habitude` is null");
    EXPECT(habitude_open("{\"user\": \"\xff\"}", &habitude, &out), BAD_INPUT, "not UTF-8");
    EXPECT(habitude_open("{\"folder\": \"x\"}", &habitude, &out), BAD_INPUT, "folder");
    EXPECT(habitude_call(NULL, "status", "", &out), BAD_INPUT, "`habitude` is null");
    EXPECT(habitude_wait(NULL, false, 0, &out), BAD_INPUT, "`habitude` is null");
    EXPECT(habitude_close(NULL, &out), OK, "{}");
    habitude_interrupt(NULL);
    habitude_free(NULL);

    EXPECT(habitude_open("{\"tz\": \"UTC\"}", &habitude, &out), OK, "{}");
    EXPECT(habitude_call(habitude, NULL, "", &out), BAD_INPUT, "`name` is null");
    EXPECT(habitude_call(habitude, "status", NULL, &out), BAD_INPUT, "`arguments` is null");
    EXPECT(habitude_call(habitude, "record", "{\"description\": \"caf\xe9\"}", &out), BAD_INPUT, "not UTF-8");
    EXPECT(habitude_call(habitude, "record", "{\"description\":", &out), BAD_INPUT, "cut short");
    EXPECT(habitude_call(habitude, "next", "{\"a\\u0000b\": 1}", &out), BAD_INPUT, "a\\0b");
    EXPECT(habitude_call(habitude, "dance", "", &out), NOT_FOUND, "dance");
    EXPECT(habitude_listen(habitude, false, NULL, NULL, &out), BAD_INPUT, "`listener` is null");
    EXPECT(habitude_wait(habitude, false, 10, &out), OK, "{\"notices\":[],");

    pthread_t listener;
    assert(pthread_create(&listener, NULL, listen_until_interrupted, habitude) == 0);
    EXPECT(habitude_call(habitude, "record", "{\"id\": \"1\", \"description\": \"one\"}", &out), OK, "\"1\"");
    EXPECT(habitude_call(habitude, "record", "{\"id\": \"1\", \"description\": \"two\"}", &out), CONFLICT, "1");
    EXPECT(habitude_call(habitude, "ingest", "{\"files\": [\"no-such-file\"]}", &out), OK, "\"rejected\":1");
    EXPECT(habitude_call(habitude, "warnings", "", &out), OK, "no-such-file");
    EXPECT(habitude_call(habitude, "warnings", "", &out), OK, "[]");
    habitude_interrupt(habitude);
    assert(pthread_join(listener, NULL) == 0);

    EXPECT(habitude_call(habitude, "status", "", &out), OK, habitude_version());
    EXPECT(habitude_close(habitude, &out), OK, "{}");
    return 0;
}
