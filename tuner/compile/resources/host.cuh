// A header that only host code uses. That code is left out, but `using namespace std;` stays.
#include <stdint.h> // which most of them bring with them
