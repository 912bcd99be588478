// Records COUNT events in $HABITUDE_DATA_DIR, and reads in between: writer COUNT

#include <habitude.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    Habitude *habitude;
    if (count != 2 || habitude_open("", &habitude, NULL)) return 1;
    for (int number = 0; number < atoi(words[1]); number++) {
        char event[100];
        snprintf(event, sizeof event, "{\"id\": \"c-%d\", \"description\": \"request %d\"}", number, number % 7);
        if (habitude_call(habitude, "record", event, NULL)) return 1;
        if (number % 25 == 0 && habitude_call(habitude, "review", "", NULL)) return 1;
    }
    return (int)habitude_close(habitude, NULL);
}
