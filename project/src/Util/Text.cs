class Text
{
    // TODO: naïve version
}
