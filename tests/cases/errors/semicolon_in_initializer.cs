var text = new System.Text.StringBuilder
{
    Capacity = 8,
    Length = 2;
};
