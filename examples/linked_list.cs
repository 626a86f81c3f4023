Node head = null;
for (int i = 1; i <= 2; i++)
    head = new Node(i * 10, head);

object sum = head.Value + head.Next.Value;
Console.WriteLine(sum);

class Node(int value, Node next)
{
    public int Value = value;
    public Node Next = next;
}
