// A terminal port of Might and Magic II's events. It has no walls or shops, and wins every fight.

#include <cctype>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "mm2.h"

namespace {

const char HELP[] = "Type n, e, s or w to walk, m for the map, `go MAP X Y`, save, load or q, then Enter.";

struct Quit {};

void check(mm2_status status) {
    if (status != MM2_OK) throw std::runtime_error(mm2_last_error());
}

// The player's next line, trimmed and in capitals.
std::string ask(const std::string &prompt) {
    std::cout << prompt << "> " << std::flush;
    std::string line;
    if (!std::getline(std::cin, line)) throw Quit();
    for (char &letter : line) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    return line.erase(0, line.find_first_not_of(" \t"));
}

// The callbacks. No exception may leave them, so they do not use `check`.

void show_text(void *, mm2_machine *, mm2_style, const char *text, size_t length) noexcept {
    std::cout << "  ";
    for (char letter : std::string(text, length)) {
        // Game data may hold characters that would steer the terminal.
        if (letter == '\n') std::cout << "\n  ";
        else std::cout << (std::iscntrl(static_cast<unsigned char>(letter)) ? ' ' : letter);
    }
    std::cout << '\n';
}

void travel(void *, mm2_machine *machine, uint8_t from) noexcept {
    mm2_state state;
    mm2_status status = mm2_get_state(machine, &state);
    if (status == MM2_OK) {
        state.won = 0;
        status = mm2_set_state(machine, &state);
    }
    // Without map.dat and attrib.dat: an event wherever a trigger is, in any era.
    if (status == MM2_OK) {
        status = state.screen == from ? mm2_refresh(machine)
                                      : mm2_enter_map(machine, state.screen, state.x, state.y, state.era, nullptr, 0);
    }
    if (status != MM2_OK) std::cout << mm2_last_error() << '\n';
}

class Port {
public:
    Port() {
        mm2_host host = {};
        host.text = show_text;
        host.travel = travel;
        check(mm2_machine_new(&host, &machine));
        owner.reset(machine);

        mm2_state start = state();
        start.size = 4;
        check(mm2_set_state(machine, &start));
        for (uint32_t member = 1; member <= start.size; member++) {
            check(mm2_set_field(machine, member, MM2_FIELD_GOLD, 100));
            check(mm2_set_field(machine, member, MM2_FIELD_GEMS, 1));
            check(mm2_set_field(machine, member, MM2_FIELD_HIT_POINTS, 20));
        }
        teleport(0, 8, 8);
    }

    // Runs the events on the party's cell, and then one command of the player's.
    void turn() {
        for (bool wanted; check(mm2_take_scan(machine, &wanted)), wanted;) scan();
#ifdef MM2_VARIABLES_QUEST_DONE  // Only the sample's configuration has this name.
        uint8_t is_done;
        check(mm2_get_variable(machine, MM2_VARIABLES_QUEST_DONE, &is_done));
        if (is_done) {
            std::cout << "The quest is won.\n";
            throw Quit();
        }
#endif
        const mm2_state now = state();
        std::istringstream line(
            ask("map " + std::to_string(now.screen) + " at " + std::to_string(now.x) + "," + std::to_string(now.y)));
        std::string word;
        uint32_t map, x, y;
        line >> word;
        if (word == "N") walk(MM2_FACING_NORTH, now.x, now.y + 1);
        else if (word == "E") walk(MM2_FACING_EAST, now.x + 1, now.y);
        else if (word == "S") walk(MM2_FACING_SOUTH, now.x, now.y - 1);
        else if (word == "W") walk(MM2_FACING_WEST, now.x - 1, now.y);
        else if (word == "GO" && line >> map >> x >> y) teleport(map, x, y);
        else if (word == "M") draw_map(now);
        else if (word == "SAVE") save();
        else if (word == "LOAD") check(mm2_restore(machine, saved.data(), saved.size()));
        else if (word == "Q") throw Quit();
        else std::cout << HELP << '\n';
    }

private:
    mm2_state state() const {
        mm2_state state;
        check(mm2_get_state(machine, &state));
        return state;
    }

    void set_won(bool won) {
        mm2_state changed = state();
        changed.won = won;
        check(mm2_set_state(machine, &changed));
    }

    void walk(mm2_facing way, int x, int y) {
        if (x < 0 || x > 15 || y < 0 || y > 15) return;
        facing = way;
        check(mm2_step_to(machine, x, y));
    }

    void teleport(uint32_t map, uint32_t x, uint32_t y) {
        check(mm2_enter_map(machine, map, x, y, state().era, nullptr, 0));
        set_won(false);
    }

    void draw_map(const mm2_state &now) const {
        mm2_map map;
        check(mm2_get_map(machine, &map));
        for (int y = 15; y >= 0; y--) {
            for (int x = 0; x < 16; x++) {
                std::cout << (x == now.x && y == now.y ? " @" : map.cells[y * 16 + x] & 0x80 ? " ?" : " .");
            }
            std::cout << '\n';
        }
    }

    void save() {
        size_t size = 0;
        while (mm2_save(machine, saved.data(), saved.size(), &size) == MM2_ERROR_SHORT_BUFFER) saved.resize(size);
        saved.resize(size);
    }

    // Runs the event on the party's cell to its end.
    void scan() {
        mm2_request request;
        check(mm2_scan(machine, facing, &request));
        while (request.kind != MM2_REQUEST_NONE) {
            const mm2_status status = serve(request);
            // After an answer that does not fit, the script still waits.
            if (status != MM2_ERROR_REFUSED && status != MM2_ERROR_OUT_OF_RANGE) check(status);
        }
    }

    // Answers a request, and replaces it with the next.
    mm2_status serve(mm2_request &request) {
        switch (request.kind) {
        case MM2_REQUEST_YES_NO:
            return mm2_resume(machine, ask("y or n")[0] == 'Y' ? MM2_ANSWER_YES : MM2_ANSWER_NO, &request);
        case MM2_REQUEST_MEMBER: {
            uint32_t member;
            std::istringstream line(ask("member 1-4, or Enter for none"));
            if (line >> member) return mm2_resume_member(machine, member, &request);
            return mm2_resume(machine, MM2_ANSWER_CANCEL, &request);
        }
        case MM2_REQUEST_LINE:
            return mm2_resume_line(machine, ask("up to ten letters").c_str(), &request);
        case MM2_REQUEST_KEY:
            ask("Enter");
            break;
        case MM2_REQUEST_COMBAT:
            ask("Monsters! Enter to beat them");
            set_won(true);
            break;
        case MM2_REQUEST_SERVICE:
            std::cout << (request.service == MM2_SERVICE_INN ? "  (You visit the inn.)\n" : "  (You visit a shop.)\n");
            break;
        }
        return mm2_resume(machine, MM2_ANSWER_CONTINUE, &request);
    }

    mm2_machine *machine = nullptr;
    std::unique_ptr<mm2_machine, decltype(&mm2_machine_free)> owner{nullptr, mm2_machine_free};
    mm2_facing facing = MM2_FACING_NORTH;
    std::vector<uint8_t> saved;
};

}  // namespace

int main() {
    Port port;
    std::cout << HELP << '\n';
    for (;;) {
        try {
            port.turn();
        } catch (const std::runtime_error &error) {
            std::cout << error.what() << '\n';
        } catch (const Quit &) {
            return EXIT_SUCCESS;
        }
    }
}
