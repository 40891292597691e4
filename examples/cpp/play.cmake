# Plays the sample through the port's standard input.

# Types the keys, with `|` for Enter. The screen must match `wanted`, and not `unwanted`.
function(play keys wanted unwanted)
    string(REPLACE "|" "\n" lines "${keys}")
    file(WRITE keys.txt "${lines}")
    execute_process(COMMAND "${PORT}" INPUT_FILE keys.txt OUTPUT_VARIABLE screen RESULT_VARIABLE result TIMEOUT 60)
    if(NOT result EQUAL 0 OR NOT screen MATCHES "${wanted}" OR screen MATCHES "${unwanted}")
        message(SEND_ERROR "After ${keys} the port ended with ${result}, and showed:\n${screen}")
    endif()
endfunction()

play("n|y|1|n||ember|n||" "The ember catches.*The quest is won" "stays shut")
play("N \r|Y\r|1\r|N\r|\r|EMBER\r|N\r|\r|" "The quest is won" "stays shut")
play("jump|go 60 0 0|n|y|0|9|1|n||much too long a word|é|ashes|"
    "must be below 60.*member 1-4.*member 1-4.*member 1-4.*ten letters.*ten letters.*ten letters.*stays shut" "is won")
# Loading goes back to before the quest was taken, so the barrow's word is not asked for.
play("load|save|n|y|1|load|go 0 8 10|" "not a save state.*map 0 at 8,9> .*map 0 at 8,8> " "ten letters")
