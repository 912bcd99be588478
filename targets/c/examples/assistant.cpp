// Records each line of standard input and prints the prompt for it, while a thread prints the notices.
//
//     assistant DATA_DIR

#include <habitude.h>

#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

using nlohmann::json;

class Habits {
  public:
    explicit Habits(const json &options) {
        answer([&](char **out) { return habitude_open(options.dump().c_str(), &handle, out); });
    }
    Habits(const Habits &) = delete;
    Habits &operator=(const Habits &) = delete;
    ~Habits() { habitude_close(handle, nullptr); }

    json call(const char *name, const json &arguments) const {
        return answer([&](char **out) { return habitude_call(handle, name, arguments.dump().c_str(), out); });
    }

    // Empty once it is interrupted.
    json wait() const {
        return answer([&](char **out) { return habitude_wait(handle, false, -1, out); })["notices"];
    }

    void interrupt() const { habitude_interrupt(handle); }

  private:
    template <class Call> static json answer(Call call) {
        char *out = nullptr;
        const HabitudeStatus status = call(&out);
        const std::unique_ptr<char, decltype(&habitude_free)> text(out, habitude_free);
        if (status != HABITUDE_STATUS_OK) throw std::runtime_error(text.get());
        return json::parse(text.get());
    }

    Habitude *handle = nullptr;
};

template <class Work> static bool succeeds(Work work) {
    try {
        work();
        return true;
    } catch (const std::exception &error) {
        std::cerr << "habitude: " << error.what() << '\n';
        return false;
    }
}

static bool converse(const Habits &habits) {
    std::thread listener([&] {
        succeeds([&] {
            for (json notices; !(notices = habits.wait()).empty();) std::cout << notices.dump() + '\n';
        });
    });
    const bool went_well = succeeds([&] {
        for (std::string said; std::getline(std::cin, said);) {
            const json prompt = habits.call("inject", {{"prompt", "You are a helpful assistant."}, {"for", said}});
            std::cout << prompt["text"].get<std::string>() + '\n';
            habits.call("record", {{"event_type", "message"}, {"description", said}});
        }
    });
    habits.interrupt();
    listener.join();
    return went_well;
}

int main(int count, char **words) {
    if (count != 2) {
        std::cerr << "usage: assistant DATA_DIR\n";
        return 2;
    }
    bool went_well = false;
    succeeds([&] { went_well = converse(Habits(json{{"data_dir", words[1]}})); });
    return went_well ? 0 : 1;
}
