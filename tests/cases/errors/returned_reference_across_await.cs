// The variable is chosen before the await, and a reference to it cannot be kept until after.
int[] numbers = [1];
First(numbers) += await Task.FromResult(1);

static ref int First(int[] numbers) => ref numbers[0];
