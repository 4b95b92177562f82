// A header that only host code uses. That code is left out, but `using namespace std;` stays.
namespace std {}
